import type { IncomingMessage, ServerResponse } from 'node:http';
import { execa } from 'execa';
import type { State } from './state.ts';

/** Serves fetches through git's own CGI program, to tokens that may read the contents. */
export async function serveGit(
  state: State,
  path: string,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
) {
  const credentials = Buffer.from(request.headers.authorization?.replace(/^basic /i, '') ?? '', 'base64').toString();
  if (!state.tokens.get(credentials.replace(/^x-access-token:/, ''))?.permissions.contents) {
    response.writeHead(401, { 'www-authenticate': 'Basic realm="GitHub"' }).end();
    return;
  }
  const { stdout } = await execa('git', ['http-backend'], {
    input: request,
    encoding: 'buffer',
    stripFinalNewline: false,
    env: {
      GIT_PROJECT_ROOT: state.gitDir,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: path,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      HTTP_GIT_PROTOCOL: request.headers['git-protocol'] as string,
    },
    reject: false,
  });
  const reply = Buffer.from(stdout);
  const end = reply.indexOf('\r\n\r\n');
  const lines = reply.subarray(0, end).toString().split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  response.writeHead(Number.parseInt(Status, 10), headers).end(reply.subarray(end + 4));
}
