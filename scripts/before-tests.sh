#!/bin/sh
# Gives the tests what they need on a new machine: the packages and the sandbox.
set -e
if [ ! -e node_modules/.package-lock.json ] || [ package-lock.json -nt node_modules/.package-lock.json ]; then
  npm ci --include=dev
fi
node dist/cli.js setup
