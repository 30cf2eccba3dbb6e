import { describeError, recordFileFailure, recordTest } from './record.ts';

/** A file, a suite or a test. */
export interface Task {
  id: string;
  name: string;
  mode: string;
  filepath?: string;
  projectName?: string;
  tasks?: Task[];
  location?: { line: number };
  result?: { state: string; errors?: { diff?: string }[] };
}

export function isOver({ result }: Task): boolean {
  return ['pass', 'fail', 'skip', 'todo'].includes(result?.state ?? '');
}

function errorsOf({ result }: Task): string {
  return (result?.errors ?? []).map((error) => [describeError(error), error.diff ?? ''].join('\n').trim()).join('\n');
}

function recordTask(file: string | undefined, task: Task, parents: string[]): void {
  const titles = [...parents, task.name];
  const state = task.result?.state;
  const details = { message: errorsOf(task), line: task.location?.line };
  if (!task.tasks) {
    recordTest(file, titles, state === 'pass' ? 'passed' : state === 'fail' ? 'failed' : 'skipped', details);
    return;
  }
  for (const child of task.tasks) recordTask(file, child, titles);
  if (state === 'fail' && details.message) recordTest(file, titles, 'failed', details);
}

export function recordVitestFile(file: Task): void {
  for (const task of file.tasks ?? []) recordTask(file.filepath, task, [file.projectName ?? '']);
  if (file.result?.state === 'fail' && errorsOf(file)) recordFileFailure(file.filepath, errorsOf(file));
  if (['run', 'queued'].includes(file.result?.state ?? '')) {
    recordFileFailure(file.filepath, 'Its worker ended before the file was finished.');
  }
}
