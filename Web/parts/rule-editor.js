// The controls for a smart playlist's rules. Each tells of a change by an "input" event that bubbles.

import { fill, h } from "../core/dom.js";
import { FIELDS, OPERATORS, asCondition, asGroup } from "../core/smart-rules.js";
import { button, iconButton } from "./controls.js";

/** @typedef {import("../core/smart-rules.js").Rule} Rule */
/** @typedef {import("../core/smart-rules.js").Operand} Operand */
/**
 * @template Value
 * @typedef {{ element: HTMLElement, read: () => Value }} Editor
 */

export const NEW_RULE = { contains: { artist: "" } };

/**
 * @param {string} label
 * @param {[value: string, label: string][]} options
 * @param {string} chosen
 */
export const dropDown = (label, options, chosen) =>
  h(
    "select",
    { "aria-label": label },
    ...options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

/**
 * @param {Record<string, { label: string }>} table
 * @returns {[string, string][]}
 */
const optionsOf = (table) => Object.entries(table).map(([key, { label }]) => [key, label]);

/**
 * @param {Operand} operand
 * @param {unknown} value Undefined for an empty one.
 * @returns {Editor<unknown>}
 */
function valueEditor(operand, value, label = "Value") {
  if (operand === "flag") {
    const element = dropDown(label, Object.entries({ true: "yes", false: "no" }), String(value));
    return { element, read: () => element.value === "true" };
  }
  if (operand === "numbers" || operand === "dates") {
    const ends = ["From", "To"].map((end, index) =>
      valueEditor(operand === "numbers" ? "number" : "date", Array.isArray(value) ? value[index] : undefined, end),
    );
    const element = h("span", { class: "value" }, ends[0].element, "to", ends[1].element);
    return { element, read: () => ends.map(({ read }) => read()) };
  }
  const type = operand === "days" ? "number" : operand;
  const input = h("input", { type, "aria-label": label, required: true, step: type === "number" && "any" });
  input.value = value === undefined ? "" : String(value);
  const element = h("span", { class: "value" }, input, operand === "days" && "days");
  return { element, read: () => (type === "number" ? input.valueAsNumber : input.value) };
}

/**
 * @param {import("../core/smart-rules.js").Condition} condition
 * @returns {Editor<Rule>}
 */
function conditionEditor(condition) {
  const field = dropDown("Field", optionsOf(FIELDS), condition.field);
  const operators = () => OPERATORS[FIELDS[field.value].kind];
  const operator = dropDown("Comparison", optionsOf(operators()), condition.operator);
  let { operand } = operators()[operator.value];
  let value = valueEditor(operand, condition.value);

  function fitValue() {
    const wanted = operators()[operator.value].operand;
    if (wanted === operand) return;
    operand = wanted;
    const old = value.element;
    value = valueEditor(operand, undefined);
    old.replaceWith(value.element);
  }
  function fitOperator() {
    const chosen = operator.value in operators() ? operator.value : Object.keys(operators())[0];
    fill(operator, ...dropDown("", optionsOf(operators()), chosen).options);
    operator.value = chosen;
    fitValue();
  }
  for (const type of ["input", "change"]) {
    field.addEventListener(type, fitOperator);
    operator.addEventListener(type, fitValue);
  }
  const element = h("div", { class: "condition" }, field, operator, value.element);
  return { element, read: () => ({ [operator.value]: { [field.value]: value.read() } }) };
}

/**
 * A rule that the controls cannot show is kept just as it is.
 * @param {Rule} rule
 * @returns {Editor<Rule>}
 */
function ruleEditor(rule) {
  const group = asGroup(rule);
  if (group) return groupEditor(group);
  const condition = asCondition(rule);
  if (condition) return conditionEditor(condition);
  const element = h("p", { class: "kept" }, "Kept as it is: ", h("code", {}, JSON.stringify(rule)));
  return { element, read: () => rule };
}

/**
 * @param {import("../core/smart-rules.js").Group} group
 * @returns {Editor<Rule>}
 */
export function groupEditor(group) {
  const match = dropDown("Match", Object.entries({ all: "all", any: "any" }), group.match);
  const list = h("div", { class: "rule-list" });
  /** @type {Set<Editor<Rule>>} */
  const editors = new Set();
  const reportChange = () => list.dispatchEvent(new Event("input", { bubbles: true }));

  /** @param {Rule} rule */
  function add(rule) {
    const editor = ruleEditor(rule);
    function remove() {
      editors.delete(editor);
      row.remove();
      addRule.focus();
      reportChange();
    }
    const label = asGroup(rule) ? "Remove this group" : "Remove this rule";
    const row = h("div", { class: "rule" }, editor.element, iconButton("close", label, remove));
    editors.add(editor);
    return list.appendChild(row);
  }

  /** @param {Rule} rule */
  function addNew(rule) {
    /** @type {HTMLElement} */ (add(rule).querySelector("select")).focus();
    reportChange();
  }
  const addRule = button("plus", "Rule", () => addNew(NEW_RULE), "small");
  const addGroup = button("plus", "Group", () => addNew({ any: [NEW_RULE] }), "small");
  group.rules.forEach(add);
  const element = h(
    "div",
    { class: "rule-group" },
    h("p", { class: "match" }, "Match", match, "of these"),
    list,
    h("p", { class: "additions" }, addRule, addGroup),
  );
  return { element, read: () => ({ [match.value]: [...editors].map(({ read }) => read()) }) };
}
