import type { Duplex } from 'node:stream';

/** A host folder made visible inside. */
export interface Mount {
  dir: string;
  writable?: boolean;
}

/** Each is a tmpfs of the task's own. */
export const MEMORY_FOLDERS = ['/tmp', '/run', '/var/tmp', '/dev/shm'];

/** What one task may use, whatever it asks for. */
export interface Limits {
  /** With the files in `/tmp`, `/dev/shm` and the other folders that live in memory. */
  memoryMb: number;
  /** Each thread counts, as for the kernel: one Node process is about ten. */
  processes: number;
  /** All that it writes, in any folder. */
  diskMb: number;
  commandSeconds: number;
}

/** One shell command. Nothing of the host is visible to it but the system's programs and what is named here. */
export interface Task {
  /** For `sh -c`, in the repository's root. Quote foreign text, or pass it through `env`. */
  command: string;
  timeoutMs: number;
  env?: Record<string, string>;
  /** By lower-case name. The command finds the mount `tools` at `$PAIR_VERIFY_TOOLS`. */
  mounts?: Record<string, Mount>;
  /** Without it, the command has only a loopback of its own. */
  network?: boolean;
  /** Yield the processor to everything else. */
  background?: boolean;
  /** Called with a two-way stream to the command's file descriptor 3. */
  connect?(channel: Duplex): void;
  /** Ends the command and its children. The run then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/**
 * The files that a task works on. Each folder holds `repo/` (the working directory) and `home/` (the home directory).
 * The task sees `layers` merged, later ones winning, and never changes them.
 */
export interface Disk {
  layers: string[];
  /** A folder for this task alone. Its writes land in `box/` there; with no layers, `box/` may be filled beforehand. */
  scratch: string;
}

export interface Outcome {
  /** Undefined after a timeout. */
  exitCode: number | undefined;
  /** Also true where one of the operator's limits ended it, which `limitHit` tells. */
  timedOut: boolean;
  /** Standard output and error as they came, without colours. Past the cap, its start and its end. */
  output: string;
  wallMs: number;
}

export interface Sandbox {
  /** False under `--no-sandbox`, where generated code must not run. */
  isolated: boolean;
  /** Also gives the layers that show the files as the task left them. */
  run(task: Task, disk: Disk): Promise<Outcome & { layers: string[] }>;
}

export function mountVariable(name: string): string {
  return `PAIR_VERIFY_${name.toUpperCase()}`;
}
