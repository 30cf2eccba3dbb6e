// Programs know proxies by port, and ours is a unix socket. This joins the two, and prints a line once it listens.
import net from 'node:net';
import { pipeline } from 'node:stream';
import { PROXY_PORT, SOCKET_NAME } from './proxy-address.ts';

net
  .createServer({ allowHalfOpen: true }, (client) => {
    const proxy = net.connect({ path: `${process.env.PAIR_VERIFY_PROXY}/${SOCKET_NAME}`, allowHalfOpen: true });
    pipeline(client, proxy, () => {});
    pipeline(proxy, client, () => {});
  })
  .listen(PROXY_PORT, '127.0.0.1', () => console.log('ready'));
