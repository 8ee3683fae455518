import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { type Content, unreadable } from "./content.ts";

// What today's programs save. With DOS and mainframe pages among them, a short file is often taken for one of those.
// UTF-16 needs its byte-order mark: without that rule, text that is padded with NULs is taken for it.
const ENCODINGS = [
  ...["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "cp949", "gb18030", "big5hkscs", "mac-roman"],
  ...[1250, 1251, 1252, 1253, 1255, 1256].map((page) => `windows-${page}`),
];

export function decode(bytes: Uint8Array): { text: string; notes: string[] } {
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length || 1 });
  if (!encoding)
    throw unreadable("It is not text in any encoding that Earshot knows. If it is text, save it as UTF-8.");
  // The detector's confidence is as low for its right guesses at a short file as for its wrong ones, so each is told.
  const guess = `It is not UTF-8, so its encoding was guessed: ${encoding}. If any letters look wrong, save it as UTF-8.`;
  // The detector has one name for both byte orders, and the decoder takes that name for the little-endian one.
  const defaultEncoding = bytes[0] === 0xfe ? "utf-16be" : undefined;
  return {
    text: iconv.decode(bytes, encoding.replace("-SIG", ""), { defaultEncoding }).replace(/\r\n?/g, "\n"),
    notes: /^(utf|ascii)/i.test(encoding) ? [] : [guess],
  };
}

export function readText(bytes: Uint8Array): Content {
  const { text, notes } = decode(bytes);
  return { parts: [{ text }], notes };
}
