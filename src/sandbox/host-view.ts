import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
/** Folders under /usr that hold an operator's settings or source code, such as a global npmrc with its tokens. */
const MASKED = ['/usr/etc', '/usr/local/etc', '/usr/src', '/usr/local/src'];
/** All else in /etc stays hidden: when we run as root, the code inside could read every file there. */
const ETC =
  /^(alternatives|ld\.so\..*|localtime|timezone|os-release|protocols|services|mime\.types|fonts|java.*|maven|perl|php|python.*|ca-certificates|crypto-policies)$/;
const CERTIFICATES = [
  '/etc/ssl/certs',
  '/etc/ssl/cert.pem',
  '/etc/ssl/openssl.cnf',
  '/etc/pki/ca-trust',
  '/etc/pki/tls/certs',
];
/** What a toolchain keeps beside its `bin`. Its root is not shown whole, since ~/.cargo also holds credentials. */
const TOOLCHAIN_PARTS =
  'bin lib lib64 libexec include share conf pkg src go go.env VERSION pyvenv.cfg version versions installs plugins pyenv.d'.split(
    ' ',
  );
const CERTIFICATE_VARIABLES = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'PIP_CERT',
];
const TOOLCHAIN_VARIABLES = [
  'JAVA_HOME',
  'GOROOT',
  'PYENV_ROOT',
  'PYENV_VERSION',
  'RUSTUP_TOOLCHAIN',
  'PLAYWRIGHT_BROWSERS_PATH',
];

function isWithin(dir: string, parent: string): boolean {
  return `${dir}/`.startsWith(parent === '/' ? parent : `${parent}/`);
}

/** Folders of PATH that hold programs, and not a home directory or a checkout's own packages. */
function programDirs(env: NodeJS.ProcessEnv): string[] {
  const dirs = [path.dirname(process.execPath), ...(env.PATH ?? '').split(':')]
    .filter(path.isAbsolute)
    .map((dir) => path.resolve(dir));
  const tooWide = (dir: string): boolean =>
    [os.homedir(), os.tmpdir(), process.cwd()].some((held) => isWithin(held, dir));
  const listed = dirs.filter((dir) => !dir.includes('/node_modules/') && !tooWide(dir) && fs.existsSync(dir));
  // The repository's own Node is the one on PATH. Ours, as in the Action, only fills in where there is none.
  const [ours = '', ...onPath] = listed;
  return [...new Set([...onPath, ours])];
}

function toolchainOf(dir: string): string[] {
  const root = path.dirname(dir);
  if (!/\/(bin|shims)$/.test(dir) || root === os.homedir() || root === '/') return [dir];
  // ~/.local/share is where desktop programs keep their data, keyrings included.
  const parts = path.basename(root) === '.local' ? ['lib'] : TOOLCHAIN_PARTS;
  return [dir, ...parts.map((part) => path.join(root, part))];
}

/** What of this machine the sandbox shows, read-only, as bubblewrap arguments and variables. */
export function hostView(
  toolCaches: string[],
  hidden: string[],
  env: NodeJS.ProcessEnv,
): { args: string[]; env: Record<string, string> } {
  const programs = programDirs(env);
  const rustup = env.RUSTUP_HOME ?? path.join(os.homedir(), '.rustup');
  const passed = [...CERTIFICATE_VARIABLES, ...TOOLCHAIN_VARIABLES].filter((name) => env[name]);
  const isSystem = (dir: string): boolean => SYSTEM.some((system) => isWithin(dir, system));
  const shown = [
    ...fs
      .readdirSync('/etc')
      .filter((name) => ETC.test(name))
      .map((name) => `/etc/${name}`),
    ...CERTIFICATES,
    ...CERTIFICATE_VARIABLES.flatMap((name) => env[name] || []),
    ...programs.flatMap(toolchainOf),
    ...(env.JAVA_HOME ? toolchainOf(path.join(env.JAVA_HOME, 'bin')) : []),
    rustup,
    ...toolCaches,
  ].filter((dir) => path.isAbsolute(dir) && !isSystem(dir) && fs.existsSync(dir));
  const outermost = [...new Set(shown)].filter((dir) => !shown.some((other) => other !== dir && isWithin(dir, other)));
  const masked = [...MASKED, ...[os.homedir(), ...hidden].filter(isSystem)].filter((dir) => fs.existsSync(dir));
  return {
    args: [
      ...SYSTEM.filter((dir) => fs.existsSync(dir)).flatMap((dir) =>
        fs.lstatSync(dir).isSymbolicLink() ? ['--symlink', fs.readlinkSync(dir), dir] : ['--ro-bind', dir, dir],
      ),
      ...masked.flatMap((dir) => ['--tmpfs', dir]),
      ...outermost.flatMap((dir) => ['--ro-bind', dir, dir]),
    ],
    env: {
      ...Object.fromEntries(passed.map((name) => [name, env[name] ?? ''])),
      ...(fs.existsSync(rustup) ? { RUSTUP_HOME: rustup } : {}),
      PATH: programs.join(':'),
    },
  };
}
