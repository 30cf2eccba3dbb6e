import { digestOf } from '../digest.ts';
import { commandOfEvent, type Order } from '../github/commands/order.ts';
import { subjectOfEvent } from '../github/events.ts';
import type { Subject } from '../github/subject.ts';
import { laneOf, type Place } from './runs.ts';
import type { Services } from './services.ts';
import { serves } from './settings.ts';

/** The part of a webhook that is kept. `ifUnchecked` marks a subject that we found ourselves. */
export type Delivery = { place: Place } & ({ subject: Subject; ifUnchecked?: boolean } | { order: Order });

interface Event {
  id: string;
  name: string;
  payload: unknown;
}

interface Envelope {
  installation?: { id: number };
  repository?: { id: number; owner: { login: string } };
}

/** False for an id that is already stored. */
export async function store({ boss }: Services, deliveryId: string, delivery: Delivery): Promise<boolean> {
  const { place } = delivery;
  const about = 'order' in delivery ? { kind: 'pull' as const, number: delivery.order.number } : delivery.subject;
  const stored = await boss.send('deliveries', delivery, {
    // A job's id must have the size of a UUID, which GitHub does not promise of a delivery's.
    id: digestOf(deliveryId).slice(0, 32),
    singletonKey: laneOf(place, about),
    group: { id: `${place.installation}` },
  });
  return stored !== null;
}

/** Stores what a signed webhook asks for. GitHub gets its answer after this, so it calls nothing but the database. */
export async function receive(
  services: Services,
  { id, name, payload }: Event,
): Promise<'stored' | 'repeated' | 'ignored' | 'refused'> {
  const { installation, repository } = payload as Envelope;
  if (!installation || !repository) return 'ignored';
  if (!serves(services.settings, repository.owner.login)) return 'refused';

  const place = { installation: installation.id, repository: repository.id };
  const order = commandOfEvent(name, payload);
  const subject = subjectOfEvent(name, payload);
  const delivery = order ? { place, order } : subject && { place, subject };
  if (!delivery) return 'ignored';
  return (await store(services, id, delivery)) ? 'stored' : 'repeated';
}
