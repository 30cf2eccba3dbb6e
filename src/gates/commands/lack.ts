/** Something that a test needs and the sandbox does not have. */
export interface Lack {
  kind: 'service' | 'tool' | 'variable' | 'network';
  /** For a sentence: "PostgreSQL", "the program docker". */
  what: string;
  remedy: string;
}

interface Service {
  name: string;
  signs: RegExp;
  setup: string[];
}

const SERVICES: Service[] = [
  {
    name: 'PostgreSQL',
    signs: /:5432\b|port 5432|\.s\.PGSQL|DATABASE_URL|\bPG(HOST|USER|DATABASE)\b/,
    setup: [
      'export PATH="$PATH:$(ls -d /usr/lib/postgresql/*/bin | tail -n 1)"',
      'initdb -D /tmp/pg -U postgres -A trust >/dev/null',
      'pg_ctl -D /tmp/pg -o "-k /tmp -F" -l /tmp/pg.log -w start',
      'export PGHOST=localhost PGUSER=postgres DATABASE_URL=postgres://postgres@localhost/postgres',
    ],
  },
  {
    name: 'Redis',
    signs: /:6379\b|REDIS_URL/,
    setup: ['redis-server --daemonize yes --dir /tmp', 'export REDIS_URL=redis://localhost'],
  },
  { name: 'MySQL', signs: /:3306\b|mysqld\.sock/, setup: [] },
  { name: 'MongoDB', signs: /:27017\b|MONGO(DB)?_UR[IL]/, setup: [] },
];

const REFUSED =
  /ECONNREFUSED|[Cc]onnection refused|Can't reach database server|connection to server (at|on socket) .{1,200} failed/;
const NO_NETWORK = /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b|Could not resolve host|Temporary failure in name resolution/;
const NO_TOOL = /(?:^|\s)([\w.+-]{1,60}): (?:command )?not found$|spawn(?:Sync)? ([\w.+-]{1,60}) ENOENT/m;
const NO_DOCKER = /Cannot connect to the Docker daemon|Could not find a working container runtime/;
const NO_BROWSER = /Executable doesn't exist at|Could not find Chrom|No binary for \w{1,30} browser/;
const NO_VARIABLE =
  /\b([A-Z][A-Z0-9]{0,30}_[A-Z0-9_]{1,40})\W{0,2} (?:environment variable )?(?:is not set|is required|must be set|is missing)|[Ee]nvironment variable(?: not found)?: ([A-Z][A-Z0-9_]{1,60})/;

const ADD_TO_POLICY = 'Add to .github/pair-verify.yml on the base branch:';
const ALLOW_NETWORK = `${ADD_TO_POLICY}\nsandbox:\n  network: true`;
const NETWORK_FORBIDDEN =
  'Whoever runs Pair Verify gives commands no network, and a policy cannot change that. Ask them to allow it, or give the policy a command that does not need it.';

function serviceLack(text: string): Lack {
  const service = SERVICES.find(({ signs }) => signs.test(text));
  const lines = service?.setup.length ? service.setup : ['# Start it here, in the background, and export its address.'];
  const setup = lines.map((line) => `    ${line}`).join('\n');
  const what = service?.name ?? 'a service that refused the connection';
  return {
    kind: 'service',
    what,
    remedy: `Have the service installed on this machine. ${ADD_TO_POLICY}\nsandbox:\n  setup: |\n${setup}`,
  };
}

function toolLack(what: string): Lack {
  const remedy =
    'Install it on PATH, show its folder with --tool-cache, or give the policy a command that does not need it.';
  return { kind: 'tool', what, remedy };
}

/** Reads a failure for signs that the machine, and not the code, is at fault. */
export function lackIn(text: string): Lack | undefined {
  if (REFUSED.test(text)) return serviceLack(text);
  const variable = NO_VARIABLE.exec(text)?.slice(1).find(Boolean);
  if (variable && SERVICES.some(({ signs }) => signs.test(variable))) return serviceLack(variable);
  if (variable) {
    const remedy = `Allow it with --allow-env ${variable} (the Action's allow-env). ${ADD_TO_POLICY}\nsandbox:\n  env: ${variable}`;
    return { kind: 'variable', what: `the variable ${variable}`, remedy };
  }
  if (NO_DOCKER.test(text)) return toolLack('Docker');
  if (NO_BROWSER.test(text)) return toolLack('a browser');
  const tool = NO_TOOL.exec(text)?.slice(1).find(Boolean);
  if (tool && !/error$/i.test(tool)) return toolLack(`the program ${tool}`);
  if (NO_NETWORK.test(text)) return { kind: 'network', what: 'the network', remedy: ALLOW_NETWORK };
  return undefined;
}

/** A finding as it reads where the operator forbids network. Lacks are also read inside the sandbox, which cannot know. */
export function withNetworkForbidden<Found extends { remedy?: string }>(finding: Found): Found {
  return finding.remedy === ALLOW_NETWORK ? { ...finding, remedy: NETWORK_FORBIDDEN } : finding;
}
