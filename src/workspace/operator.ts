import type { Limits } from '../sandbox/sandbox.ts';

/** What whoever runs Pair Verify allows. No file of a repository can change it. */
export interface Operator {
  cacheDir: string;
  /** False only for a local `--no-sandbox`. */
  sandbox: boolean;
  /** Variables that a policy may ask for, with their values. */
  variables: Record<string, string>;
  /** Host folders to show read-only in the sandbox, such as a browser cache. */
  toolCaches: string[];
  /** The variables that locate and hold the registry settings. Default: those of this process. */
  registryVariables?: Record<string, string | undefined>;
  /** Caps on every command in the sandbox. */
  limits?: Limits;
  /** Commands with network reach only public addresses and these registries (URLs), and only through our proxy. */
  publicNetworkOnly?: { registries: string[] };
  /** Ignore the policy's `sandbox.network`. Installing still has network. */
  forbidPolicyNetwork?: boolean;
}
