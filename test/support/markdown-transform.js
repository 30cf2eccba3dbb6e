/** Gives jest what the bundler's text loader gives the bundle. */
export default { process: (text) => ({ code: `module.exports = ${JSON.stringify(text)};` }) };
