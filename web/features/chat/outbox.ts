import { type ApiError, call, isPassing, isStill, type Message, newKey } from "../../lib/api.ts";
import { connected, onEvent } from "../../lib/events.ts";
import type { Attachment } from "../../lib/feature.ts";
import { remember, rememberedUnder } from "../../lib/remembered.ts";
import { store } from "../../lib/store.ts";
import { toast } from "../../ui/index.ts";
import { changeTimelines } from "./history.ts";
import { type Stream, sameStream, withMessage } from "./timeline.ts";

/** A message that shows at once, and that the server does not have yet. Its `clientId` makes a retry safe. */
export interface Unsent extends Stream {
  clientId: string;
  author: string;
  text: string;
  files: Attachment[];
  at: number;
  /** One that is `passing` is tried again when the connection is back. A refusal waits for the author. */
  failure?: { message: string; passing: boolean };
  onSent?(message: Message): void;
}

const KEPT = "draft unsent ";
let viewer = "";

/** The browser keeps a copy of each, so closing the tab loses none. */
export const outbox = store<Unsent[]>([]);

const others = ({ clientId }: Unsent) => outbox.get().filter((each) => each.clientId !== clientId);

function keep(unsent: Unsent) {
  remember(viewer, KEPT + unsent.clientId, JSON.stringify(unsent));
  outbox.set([...others(unsent), unsent].sort((a, b) => a.at - b.at));
}

function drop(unsent: Unsent) {
  remember(viewer, KEPT + unsent.clientId, "");
  outbox.set(others(unsent));
}

/** An upload is readable at once, so one that will not be sent after all must go. */
export const discardFile = ({ id }: Attachment) => void call("files.delete", { file: id }).catch(toast.error);

export function discard(unsent: Unsent) {
  drop(unsent);
  unsent.files.forEach(discardFile);
}

let queue = Promise.resolve(); // one at a time, so that they stand in the order typed
let sending: Unsent | undefined;
const isWaiting = (unsent: Unsent) => others(unsent).length < outbox.get().length;

export function retry(unsent: Unsent) {
  const { conversation, thread, text, clientId, files } = unsent;
  keep({ ...unsent, failure: undefined });
  queue = queue.then(async () => {
    if (!isWaiting(unsent)) return;
    sending = unsent;
    try {
      const input = { conversation, thread, text, clientId, files: files.map(({ id }) => id) };
      const { message } = await call("messages.post", input, AbortSignal.timeout(30_000));
      changeTimelines((timeline, stream) => (sameStream(stream, message) ? withMessage(timeline, message) : timeline));
      drop(unsent);
      unsent.onSent?.(message);
    } catch (error) {
      const { message, status } = error as ApiError;
      if (isWaiting(unsent)) keep({ ...unsent, failure: { message, passing: isPassing(error) || status === 401 } });
    }
    sending = undefined;
  });
}

export function send(message: Omit<Unsent, "clientId" | "at">) {
  retry({ ...message, clientId: newKey(), at: Math.max(Date.now(), (outbox.get().at(-1)?.at ?? 0) + 1) });
}

/** Takes up what an earlier page left unsent. */
export function resumeSending(person: string) {
  viewer = person;
  for (const kept of rememberedUnder(person, KEPT)) keep(JSON.parse(kept));
  for (const unsent of outbox.get()) if (unsent.failure?.passing !== false) retry(unsent);
}

connected.subscribe(async () => {
  const stalled = () => outbox.get().filter(({ failure }) => failure?.passing);
  if (connected.get() && stalled().length && (await isStill(viewer))) stalled().forEach(retry);
});

// Another tab has sent or discarded one, or has signed out. This tab may have stored it again before it heard.
addEventListener("storage", ({ key, newValue }) => {
  if (!newValue) for (const unsent of outbox.get()) if (key?.endsWith(KEPT + unsent.clientId)) drop(unsent);
});

// Its event can come before the reply to its post.
onEvent("message.created", ({ message }) => {
  const { author, text } = message;
  if (sending?.author === author && sending.text === text && sameStream(sending, message)) drop(sending);
});
