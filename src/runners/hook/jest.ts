import path from 'node:path';
import { claim, isClaimed } from './claim.ts';
import { narrowed, wantedFiles } from './record.ts';

interface Configs {
  globalConfig: { reporters?: unknown[] };
  configs: { testPathIgnorePatterns: string[] }[];
}

export interface JestConfigModule {
  readConfigs(...args: unknown[]): Configs | Promise<Configs>;
}

function adjust(read: Configs): Configs {
  const ours = [path.join(__dirname, 'jest-reporter.cjs'), {}];
  const reporters = [...(read.globalConfig.reporters ?? [['default', {}]]), ours];
  const globalConfig = { ...read.globalConfig, reporters, bail: 0 };
  if (!narrowed) return { ...read, globalConfig };
  const wanted = wantedFiles().map((file) => file.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const allOthers = `^(?!(?:${wanted.join('|')})$)`;
  const quick = { passWithNoTests: true, collectCoverage: false, coverageThreshold: undefined };
  return {
    ...read,
    globalConfig: { ...globalConfig, ...quick },
    configs: read.configs.map((config) => ({
      ...config,
      testPathIgnorePatterns: [...config.testPathIgnorePatterns, allOthers],
    })),
  };
}

/** Changes jest's settings after it has merged its flags and files, which also covers wrappers such as react-scripts. */
export function adaptJest(original: JestConfigModule): JestConfigModule {
  const readConfigs: JestConfigModule['readConfigs'] = (...args) => {
    if (isClaimed()) return original.readConfigs(...args);
    claim('jest');
    const read = original.readConfigs(...args);
    return read instanceof Promise ? read.then(adjust) : adjust(read);
  };
  const members = Object.getOwnPropertyDescriptors(original);
  return Object.create(Object.prototype, { ...members, readConfigs: { value: readConfigs, enumerable: true } });
}
