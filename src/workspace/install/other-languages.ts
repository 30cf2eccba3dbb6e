import type { Repository } from '../../freeze/repository.ts';
import type { CommandName } from '../commands.ts';

export type Runs = Partial<Record<CommandName, string>>;

const REQUIREMENTS = /^(requirements([-_/](dev|tests?))?|(dev|test)[-_]requirements)\.txt$/;
const PYTHON_MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini', 'requirements.txt'];
const PYTHON_TEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;

async function pytest(repo: Repository, commit: string, files: string[]): Promise<Runs> {
  const pyproject = (await repo.read(commit, 'pyproject.toml')) ?? '';
  const isPackage = files.includes('setup.py') || /^\[(project|build-system)\]/m.test(pyproject);
  const wanted = [
    ...files.filter((file) => REQUIREMENTS.test(file)).map((file) => `-r ${file}`),
    // pip only warns of an extra that the package lacks.
    ...(isPackage ? ["-e '.[test,tests,dev]'"] : []),
  ];
  return {
    install: `python3 -m venv --system-site-packages .venv && .venv/bin/python -m pip install ${['pytest', ...wanted].join(' ')}`,
    test: '.venv/bin/python -m pytest',
  };
}

/** Plain commands for a Rust, Go or Python repository. */
export async function otherLanguage(repo: Repository, commit: string): Promise<Runs> {
  const files = await repo.list(commit);
  if (files.has('Cargo.toml')) return { install: 'cargo fetch', test: 'cargo test --workspace --no-fail-fast' };
  if (files.has('go.mod')) return { install: 'go mod download', build: 'go build ./...', test: 'go test ./...' };
  if (!PYTHON_MANIFESTS.some((file) => files.has(file))) return {};
  const names = [...files.keys()];
  return names.some((file) => PYTHON_TEST.test(file)) ? pytest(repo, commit, names) : {};
}
