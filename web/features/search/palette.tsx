import { Compass, Keyboard, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useOperation } from "../../lib/data.ts";
import { useDirectory } from "../../lib/directory.ts";
import { useListed } from "../../lib/registry.tsx";
import { Avatar, Dialog, Input, toast } from "../../ui/index.ts";
import { useSuggestions } from "../../ui/suggestions.tsx";
import { ConversationIcon, conversationPath, openDm, useActive, useTitleOf } from "../conversations/conversations.tsx";

const MOST = 8;

interface Command {
  key: string;
  lead: ReactNode;
  name: string;
  hint: string;
  run(): unknown;
}

const page = (path: string, lead: ReactNode, name: string, hint = "Page"): Command => ({
  ...{ key: path, lead, name, hint },
  run: () => navigate(path),
});

function useCommands(): Command[] {
  const { entries } = useDirectory();
  const titleOf = useTitleOf();
  const active = useActive() ?? [];
  const ids = new Set(active.map(({ id }) => id));
  const others = useOperation("conversations.list", {}).data?.conversations.filter(({ id }) => !ids.has(id)) ?? [];
  const conversations = [...active.toSorted((a, b) => b.unread - a.unread), ...others];
  const written = new Set(conversations.filter(({ kind }) => kind === "dm").map(({ name }) => name));
  return [
    ...conversations.map((each) =>
      page(
        conversationPath(each.id),
        <ConversationIcon conversation={each} />,
        titleOf(each),
        each.kind === "dm" ? `@${each.name}` : "Channel",
      ),
    ),
    ...entries
      .filter(
        ({ kind, handle, suspended }) => (kind === "person" || kind === "agent") && !suspended && !written.has(handle),
      )
      .map(({ handle, name }) => ({
        ...{ key: handle, lead: <Avatar handle={handle} size="xs" />, name, hint: `@${handle}` },
        run: () => openDm([handle]).catch(toast.error),
      })),
    page("/channels", <Compass />, "Browse channels"),
    ...useListed("sidebar").map((item) => page(item.path, <item.icon />, item.label)),
    ...useListed("settings").map((item) => page(`/settings/${item.path}`, <item.icon />, item.label, "Settings")),
  ];
}

export function Palette({ onClose, onShortcuts }: { onClose(): void; onShortcuts(): void }) {
  const [typed, setTyped] = useState("");
  const wanted = typed.trim().toLowerCase().replace(/^#/, "");
  const starts = ({ name }: Command) => Number(name.toLowerCase().startsWith(wanted));
  const shortcuts = { key: "keys", lead: <Keyboard />, name: "Keyboard shortcuts", hint: "Help", run: onShortcuts };
  const found = [...useCommands(), shortcuts]
    .filter(({ name, hint }) =>
      `${name} ${hint.startsWith("@") || hint === "Settings" ? hint : ""}`.toLowerCase().includes(wanted),
    )
    .sort((a, b) => starts(b) - starts(a))
    .slice(0, MOST);
  const search = page(
    `/search?${new URLSearchParams({ query: typed })}`,
    <Search />,
    wanted ? `Search for “${typed}”` : "Search everything",
    "Search",
  );

  const suggestions = useSuggestions(
    [...found, search].map(({ key, lead, name, hint, run }) => ({
      key,
      label: (
        <>
          <span className="grid w-5 place-items-center text-muted">{lead}</span>
          <span className="flex-1 truncate py-0.5 font-medium">{name}</span>
          <span className="max-w-40 truncate text-xs text-muted">{hint}</span>
        </>
      ),
      choose() {
        onClose();
        run();
      },
    })),
    "-m-2",
  );
  return (
    <Dialog title="Search or jump to" onClose={onClose}>
      <Input
        {...suggestions.aria}
        role="combobox"
        aria-expanded
        aria-label="A channel, a person, a page, or words to search for"
        placeholder="A channel, a person, a page, or words to search for"
        autoComplete="off"
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => (event.key === "Escape" ? onClose() : suggestions.onKeyDown(event))}
      />
      {suggestions.list}
    </Dialog>
  );
}
