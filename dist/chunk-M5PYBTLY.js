import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var SOCKET_NAME="proxy.sock";var PROXY_URL="http://127.0.0.1:61873",REFUSAL="Pair Verify refused a connection to an address that is not public:";export{SOCKET_NAME,PROXY_URL,REFUSAL};
