import * as z from 'zod';

export const text = z.string().trim().min(1);
export const filePath = text.transform((path) => path.replace(/^\.?\//, ''));
export const seconds = z.number().positive().max(21_600);

/** One value stands for a list of one. */
export function list<Item extends z.ZodType>(item: Item, fallback: z.output<Item>[] = []) {
  return z.union([z.array(item), item.transform((one) => [one])]).default(fallback);
}
