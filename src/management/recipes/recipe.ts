import { z } from "zod";
import { AgentId, ApiConnection, Definition, McpServer, RepositoryGrant } from "../../agents/definitions/definition.ts";
import { definitionsSeenBy } from "../../agents/definitions/present.ts";
import { invalid, parse } from "../../platform/errors.ts";
import { slugOf } from "../../platform/slugs.ts";
import { needCleanText, needUsableEntries } from "../changes/validate.ts";
import { editableAgent, editableAgents } from "../editable.ts";
import { withoutState } from "../kinds/patches.ts";
import { managementTool } from "../tool.ts";

const LARGEST_RECIPE = 512 * 1024;
const STATE = { lifecycleStatus: true, statusText: true, identity: true } as const;

const RecipeAgent = Definition.pick({ name: true, instructions: true, enabled: true, skills: true }).extend({
  symbol: z.string().regex(/^[\w-]{1,80}$/, "A symbol is up to 80 letters, digits, hyphens and underscores"),
  model: Definition.shape.model.optional(),
  mcpRequirements: z.array(McpServer.omit({ ...STATE, discoveredTools: true, lastCheckedAt: true })).max(50),
  apiRequirements: z.array(ApiConnection.omit(STATE)).max(50),
  repositoryRequirements: z.array(RepositoryGrant.pick({ id: true, fullName: true, enabled: true })).max(100),
});
export type RecipeAgent = z.infer<typeof RecipeAgent>;

const Recipe = z.strictObject({
  schemaVersion: z.literal(1, "Only recipes of version 1 can be read"),
  name: z.string().min(1).max(240),
  agents: z.array(RecipeAgent).min(1).max(100),
});

export function readRecipe(given: unknown) {
  const { recipe } = parse(z.object({ recipe: Recipe }), { recipe: given });
  if (Buffer.byteLength(JSON.stringify(recipe)) > LARGEST_RECIPE)
    throw invalid("recipe: It is over 512 KiB. Take fewer agents.");
  needCleanText(recipe, ["recipe"]);
  for (const [
    index,
    { symbol, mcpRequirements: mcpServers, apiRequirements: apiConnections },
  ] of recipe.agents.entries()) {
    if (recipe.agents.findIndex((each) => each.symbol === symbol) < index)
      throw invalid(`recipe.agents[${index}].symbol: Another agent has this symbol.`);
    needUsableEntries({ mcpServers, apiConnections }, `recipe.agents[${index}]`, [
      "mcpRequirements",
      "apiRequirements",
    ]);
  }
  return recipe;
}

export const exportRecipe = managementTool({
  name: "export_workspace_recipe",
  description: "Agents as a recipe for another workspace. It holds no secrets, people, memory, channels or ids.",
  effect: "reads",
  input: z.strictObject({
    agentIds: z.array(AgentId).min(1).max(100).optional().describe("All that you edit, if left out"),
  }),
  async perform(call, { agentIds }) {
    const agents = await (agentIds
      ? Promise.all([...new Set(agentIds)].map((id) => editableAgent(call, id, call.viewers)))
      : editableAgents(call));
    if (!agents.length || agents.length > 100)
      throw invalid("agentIds: A recipe holds 1 to 100 agents that you edit. Name them.");
    const seen = await definitionsSeenBy(call, agents);
    return readRecipe({
      schemaVersion: 1,
      name: "Earshot workspace recipe",
      agents: agents.map(seen).map(({ name, instructions, enabled, model, skills, ...access }, index) => ({
        symbol: `agent_${index + 1}`,
        name,
        instructions,
        enabled,
        ...(model && { model }),
        skills,
        mcpRequirements: access.mcpServers.map(withoutState),
        apiRequirements: access.apiConnections.map(withoutState),
        repositoryRequirements: access.repositories.map(({ id, fullName, enabled }) => ({
          // An entry that the workspace file made carries the repository's own id.
          id: id.startsWith("repository_") ? slugOf(fullName, 128) : id,
          fullName,
          enabled,
        })),
      })),
    });
  },
});
