export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.(ts|md)$': '<rootDir>/test/support/transform.js' },
  globalSetup: '<rootDir>/test/support/global-setup.js',
  globalTeardown: '<rootDir>/test/support/global-teardown.js',
  // Tests start real processes, so the timeout only catches a hang.
  testTimeout: 180_000,
  maxWorkers: '100%',
};
