// The first page: every figure of the report.

import { duplicatesSection, sizesSection, toolchainsSection } from "./corpus.js";
import { opcodesSection } from "./opcodes.js";
import { findingsSection, verdictSection, verdictsSection } from "./top.js";
import { vendorsSection } from "./vendors.js";

const SECTIONS = [findingsSection, verdictsSection, vendorsSection, duplicatesSection, opcodesSection, sizesSection, toolchainsSection];

export async function overviewView({ about }) {
  return { title: "Quality report", content: [verdictSection(about), SECTIONS.map((draw) => draw(about.figures))] };
}
