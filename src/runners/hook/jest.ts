import path from 'node:path';
import { type ProjectConfig, studyProject } from '../study/jest.ts';
import { isServing, isStudy, noteLaunch } from '../study/notes.ts';
import { claim, isClaimed } from './claim.ts';
import { narrowed, selection } from './record.ts';

interface Configs {
  globalConfig: { reporters?: unknown[] };
  configs: ProjectConfig[];
}

export interface JestConfigModule {
  readConfigs(...args: unknown[]): Configs | Promise<Configs>;
}

function adjust(read: Configs): Configs {
  const ours = [path.join(__dirname, 'jest-reporter.cjs'), {}];
  const reporters = [...(read.globalConfig.reporters ?? [['default', {}]]), ours];
  const globalConfig = { ...read.globalConfig, reporters, bail: 0 };
  if (!narrowed) return { ...read, globalConfig };
  const { files, areWanted } = selection();
  const listed = [...files].map((file) => file.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const allOthers = `^(?${areWanted ? '!' : '='}(?:${listed.join('|')})$)`;
  const quick = { passWithNoTests: true, collectCoverage: false, coverageThreshold: undefined };
  return {
    ...read,
    globalConfig: { ...globalConfig, ...quick, ...(isServing ? { reporters: [ours] } : {}) },
    configs: read.configs.map((config) => ({
      ...(isStudy ? studyProject(config) : config),
      testPathIgnorePatterns: [...config.testPathIgnorePatterns, allOthers],
    })),
  };
}

/** Changes jest's settings after it has merged its flags and files, which also covers wrappers such as react-scripts. */
export function adaptJest(original: JestConfigModule): JestConfigModule {
  const readConfigs: JestConfigModule['readConfigs'] = (...args) => {
    if (isClaimed()) return original.readConfigs(...args);
    claim('jest');
    noteLaunch('in-process');
    const read = original.readConfigs(...args);
    return read instanceof Promise ? read.then(adjust) : adjust(read);
  };
  const members = Object.getOwnPropertyDescriptors(original);
  return Object.create(Object.prototype, { ...members, readConfigs: { value: readConfigs, enumerable: true } });
}
