import { lazy } from "react";
import { preloadOperation } from "../../lib/data.ts";
import { webFeature } from "../../lib/feature.ts";
import { conversationPath, dmPath } from "./conversations.tsx";
import { ConversationList } from "./list.tsx";

export default webFeature({
  routes: [{ path: "/channels", page: lazy(() => import("./browse.tsx")) }],
  open: { conversation: (id) => conversationPath(id), dm: (handle) => dmPath([handle]) },
  preload: () => preloadOperation("conversations.joined", {}),
  slots: { sidebarBody: ConversationList },
});
