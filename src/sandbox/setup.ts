import { existsSync, readFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { Unverifiable } from '../errors.ts';
import { openScratch } from '../workspace/scratch.ts';
import { openBubblewrap } from './bubblewrap.ts';

const INSTALLERS: Record<string, string> = {
  'apt-get': 'apt-get install -y -qq bubblewrap || { apt-get update -qq && apt-get install -y -qq bubblewrap; }',
  dnf: 'dnf install -y bubblewrap',
  apk: 'apk add bubblewrap coreutils util-linux-misc',
  pacman: 'pacman -S --needed --noconfirm bubblewrap',
  zypper: 'zypper --non-interactive install bubblewrap',
};
const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
const PROFILE = '/etc/apparmor.d/pair-verify-bwrap';
/** Ubuntu lets a program make user namespaces only under a profile. This one covers bubblewrap and nothing else. */
const ALLOW_BUBBLEWRAP = `printf "abi <abi/4.0>,\\nprofile pair-verify-bwrap /usr/bin/bwrap flags=(unconfined) {\\n  userns,\\n}\\n" >${PROFILE} && apparmor_parser -r ${PROFILE}`;

function isOnPath(program: string): boolean {
  return (process.env.PATH ?? '').split(':').some((dir) => existsSync(path.join(dir, program)));
}

async function selfTest(): Promise<Unverifiable | undefined> {
  const scratch = await openScratch(os.tmpdir());
  try {
    await openBubblewrap({ toolCaches: [], hidden: [] }, scratch.make);
    return undefined;
  } catch (error) {
    if (error instanceof Unverifiable) return error;
    throw error;
  } finally {
    await scratch.close();
  }
}

/** The shell command, for root, that supplies what this machine lacks. Empty where we know of none. */
function repairCommand(): string {
  const installer = isOnPath('bwrap') ? undefined : Object.entries(INSTALLERS).find(([program]) => isOnPath(program));
  const restricted = existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, 'utf8').trim() === '1';
  return [...(installer ? [installer[1]] : []), ...(restricted ? [ALLOW_BUBBLEWRAP] : [])].join(' && ');
}

/** The words to put before a command so that it runs as root without a prompt, if there are any. */
async function rootPrefix(): Promise<string[] | undefined> {
  if (process.getuid?.() === 0) return [];
  const { failed } = await execa('sudo', ['-n', 'true'], { reject: false });
  return failed ? undefined : ['sudo', '-n'];
}

/** Installs and tests the sandbox where we have the rights, and otherwise says what to run. True if it now works. */
export async function setUpSandbox(say: (line: string) => void): Promise<boolean> {
  let problem = await selfTest();
  if (problem && process.platform !== 'linux') {
    say(`The sandbox needs Linux. ${problem.remedy}`);
    return false;
  }
  const repair = problem && repairCommand();
  if (repair) {
    const prefix = await rootPrefix();
    if (!prefix) {
      say(`The sandbox needs bubblewrap, and setting it up needs root. Run:\n\n  sudo sh -c '${repair}'\n`);
      return false;
    }
    say(`Setting up the sandbox (bubblewrap), as root: ${repair}`);
    const [program = '', ...args] = [...prefix, 'env', 'DEBIAN_FRONTEND=noninteractive', 'sh', '-c', repair];
    const { failed, all } = await execa(program, args, { all: true, stdin: 'ignore', reject: false });
    if (failed) say(`That failed:\n${all}`);
    problem = await selfTest();
  }
  if (!problem) {
    say('The sandbox passed its self-test.');
    return true;
  }
  say(`The sandbox does not start: ${problem.output}`);
  say(
    'It needs the package "bubblewrap" and user namespaces. In Docker, start the container with ' +
      '--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined.',
  );
  return false;
}
