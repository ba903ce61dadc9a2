// Hands OpenClaw's events to `remora hook openclaw`. `remora install openclaw` writes this file.
import { execFile } from "node:child_process";

/**
 * @typedef {{ prompt?: string, currentUserMessage?: string, messages?: unknown[] }} HookEvent
 * @typedef {{ agentId?: string, sessionId?: string, sessionKey?: string, workspaceDir?: string,
 *   trigger?: string, inputProvenance?: { kind: string } }} HookContext
 * @typedef {{ context?: string, message?: string }} Answer
 * @typedef {object} Api
 * @property {{ command?: string[] }} [pluginConfig]
 * @property {{ info(text: string): void, warn(text: string): void }} logger
 * @property {{ state: { resolveStateDir(): string } }} runtime
 * @property {(name: string, handler: (event: HookEvent, context: HookContext) => Promise<unknown>) => void} on
 */

const timeout = 5000;

/**
 * Never rejects: a turn must go on without memory.
 * @param {Api} api
 * @param {string} event
 * @param {HookContext} context
 * @param {string} [prompt]
 * @returns {Promise<Answer>}
 */
async function call(api, event, context, prompt) {
  const [program, ...args] = api.pluginConfig?.command ?? ["remora", "hook", "openclaw"];
  const { agentId, sessionId, sessionKey, workspaceDir, trigger, inputProvenance } = context;
  try {
    const stateDir = api.runtime.state.resolveStateDir();
    const payload = { event, prompt, agentId, sessionId, sessionKey, workspaceDir, stateDir, trigger, origin: inputProvenance?.kind };
    /** @type {string} */
    const output = await new Promise((resolve, reject) => {
      const child = execFile(program, args, { timeout, windowsHide: true }, (error, stdout) => (error ? reject(error) : resolve(stdout)));
      child.stdin?.on("error", reject).end(JSON.stringify(payload));
    });
    /** @type {Answer} */
    const answer = JSON.parse(output);
    if (answer.message) api.logger.info(answer.message);
    return answer;
  } catch (error) {
    api.logger.warn(`Remora did not answer; run \`remora doctor\`. ${error}`);
    return {};
  }
}

export default {
  id: "remora",
  /** @param {Api} api */
  register(api) {
    // OpenClaw keeps no injected text, so every turn opens the session again.
    api.on("before_prompt_build", async (event, context) => {
      const opening = await call(api, event.messages?.length ? "resume" : "start", context);
      const recalled = await call(api, "prompt", context, event.currentUserMessage ?? event.prompt);
      return { appendSystemContext: opening.context, prependContext: recalled.context };
    });
    for (const name of ["agent_end", "after_compaction", "before_reset"]) {
      api.on(name, async (_, context) => void (await call(api, name, context)));
    }
  },
};
