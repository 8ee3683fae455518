import { mayFileRequests } from "../../access/intake.ts";
import type { Found } from "../tools/search.ts";
import { calls, quoted, type Responder, resultText, says } from "../turns/responder.ts";
import { inOwnWords } from "./thread.ts";

// While no model is set, two kinds of message are still understood. Both go through the same tools and rules.

const REPLACE = /\bin ([\w.-]+\/[\w.-]+),? replace `([^`]+)` with `([^`]*)` in `?([^\s`]*[^\s`.])/i;
const ASKS_FOR_A_FIX = /\b(please fix|fix (it|that|this)|(can|could) you fix|(file|report) (a|this) (bug|request))\b/i;

/** An edit that is spelled out needs no model to write it. */
export const replaceResponder: Responder = ({ agent }, transcript) => {
  const [said, repository, find, replace, path] = REPLACE.exec(transcript.question) ?? [];
  if (!said || !agent.repositories.length) return;
  if (!transcript.steps.length)
    return calls("open_pull_request", {
      repository,
      title: `Edit ${path}`,
      body: said,
      changes: [{ path, find, replace }],
    });
  const { text, failed } = resultText(transcript, 0);
  return says(
    failed
      ? `I did not open a pull request. ${text}`
      : `I opened a pull request with that edit ${JSON.parse(text).ref}.`,
  );
};

/** Quotes what matches, and drafts a request in the asker's own words. */
export const fixResponder: Responder = ({ agent, asker }, transcript) => {
  const { question, steps } = transcript;
  if (!agent.repositories.length || !mayFileRequests(asker) || !ASKS_FOR_A_FIX.test(question)) return;
  const words = inOwnWords([question]);
  const repository = agent.repositories.find(({ fullName }) => question.includes(fullName))?.fullName;
  const query = words.body
    .replace(ASKS_FOR_A_FIX, "")
    .replace(repository ?? "", "")
    .slice(0, 1000);
  if (!steps.length) return calls("search", { query, in: repository });

  const search = resultText(transcript, 0);
  const found: Found[] = search.failed ? [] : JSON.parse(search.text).results;
  if (steps.length === 1) {
    const paths = found
      .filter(({ kind, where }) => kind === "code" && where)
      .map(({ title }) => title.replace(/^\S+: /, ""));
    return calls("file_request", { kind: "bug", ...words, repository, paths: paths.slice(0, 1) });
  }
  const hint = found.some(({ kind }) => kind === "code")
    ? [
        "Writing a fix takes a model. With write access you can spell one out: In OWNER/NAME, replace \\`old\\` with \\`new\\` in PATH.",
      ]
    : [];
  const outcome = resultText(transcript, 1).failed ? "No request was sent." : "I sent your words as a request.";
  return says([...(found.length ? [quoted(found)] : []), outcome, ...hint].join("\n\n"));
};
