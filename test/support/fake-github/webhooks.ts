import crypto from 'node:crypto';
import { INSTALLATION, SHOP } from './installation.ts';
import type { Pull } from './state.ts';

/** Sending the same value again is a redelivery. */
export interface Delivery {
  id: string;
  event: string;
  body: string;
}

/** The payload is fixed now, as GitHub fixes it when the event happens. */
export function delivery(event: string, payload: object): Delivery {
  const common = { repository: SHOP, installation: { id: INSTALLATION.id }, sender: { login: 'author', type: 'User' } };
  return { id: crypto.randomUUID(), event, body: JSON.stringify({ ...common, ...payload }) };
}

/** For what the fake's people do. */
export function deliveryOf({ name, payload }: { name: string; payload: object }) {
  return delivery(name, payload);
}

export function pullDelivery(action: string, pull: Pull, more: object = {}) {
  return delivery('pull_request', { action, number: pull.number, pull_request: pull, ...more });
}

/** Signs a delivery and posts it to the App at `appUrl`. Gives the status, and waits as long as GitHub does. */
export async function deliver(appUrl: string, secret: string, { id, event, body }: Delivery) {
  const response = await fetch(`${appUrl}/api/github/webhooks`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'x-github-delivery': id,
      'x-github-event': event,
      'x-hub-signature-256': `sha256=${crypto.createHmac('sha256', secret).update(body).digest('hex')}`,
    },
    body,
    signal: AbortSignal.timeout(10_000),
  });
  await response.arrayBuffer();
  return response.status;
}
