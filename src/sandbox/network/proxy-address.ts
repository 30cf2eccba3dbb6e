export const SOCKET_NAME = 'proxy.sock';
/** On the sandbox's own loopback. It lies above the ports that the kernel hands out, and those that tests like. */
export const PROXY_PORT = 61_873;
export const PROXY_URL = `http://127.0.0.1:${PROXY_PORT}`;

/** Starts a line of a failed task's output for each target that the proxy refused. */
export const REFUSAL = 'Pair Verify refused a connection to an address that is not public:';
