import artifact from '@actions/artifact';

/** The library is large, so it has a module of its own that loads late. */
export async function upload(name: string, files: string[], root: string): Promise<void> {
  await artifact.uploadArtifact(name, files, root);
}
