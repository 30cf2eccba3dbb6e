import { recordFileFailure, recordProgress, recordTest } from './record.ts';

interface TestFile {
  path: string;
  context?: { config?: { displayName?: { name?: string } } };
}

interface FileResult {
  failureMessage?: string | null;
  testExecError?: { message?: string };
  testResults: {
    ancestorTitles: string[];
    title: string;
    status: string;
    failureMessages: string[];
    location?: { line: number } | null;
  }[];
}

export default class JestReporter {
  onTestStart(file: TestFile): void {
    recordProgress('begin', file.path);
  }

  onTestResult(file: TestFile, { testResults, testExecError, failureMessage }: FileResult): void {
    const project = file.context?.config?.displayName?.name ?? '';
    for (const { ancestorTitles, title, status, failureMessages, location } of testResults) {
      const outcome = status === 'passed' || status === 'failed' ? status : 'skipped';
      const details = { message: failureMessages.join('\n'), line: location?.line };
      recordTest(file.path, [project, ...ancestorTitles, title], outcome, details);
    }
    if (testExecError) recordFileFailure(file.path, failureMessage ?? testExecError.message ?? '');
    recordProgress('end', file.path);
  }
}
