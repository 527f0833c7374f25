// The opcodes that a corpus covers, and what each SASS opcode becomes on AMD.

import { coloured } from "../code/colours.js";
import { address } from "../data/address.js";
import { card, cards, chips, foldedTable, nothing, wide } from "../kit/cards.js";
import { asOneStop, bars } from "../kit/charts.js";
import { el, link, prose } from "../kit/dom.js";
import { counted, number, percent } from "../kit/wording.js";

const usesOf = (isa, opcode) => address("opcodes", { isa, opcode, sort: "-count" });

export function opcodesSection({ opcodes, opcodes_together: together, phrase_book: phraseBook }) {
  const lead = "Over every function in the corpus. A model cannot learn an opcode that it hardly sees.";
  const across = phraseBook ? phraseBookCard(phraseBook) : togetherCard(together);
  const gist = opcodes.map(({ isa, distinct }) => `${number(distinct)} in ${isa.toUpperCase()}`).join(", ") || "None";
  const content = cards(opcodes.map(commonestCard), opcodes.map(rareCard).map(asOneStop), asOneStop(wide(across)));
  return { id: "opcodes", title: "Opcodes", gist: `${gist}.`, content: [el("p.note", lead), content] };
}

function commonestCard({ isa, distinct, uses, covering_99_percent: covering, unclassified_uses: unclassified, commonest }) {
  const note = [
    [link(usesOf(isa), counted(distinct, "opcode")), `, of which the commonest ${covering} make 99% of ${counted(uses, "use")}. `],
    [link(address("opcodes", { isa, class: "unclassified" }), percent(unclassified / uses)), " are unclassified."],
  ];
  const ink = isa === "amdgcn" ? "amd" : "nvidia";
  const line = (one) => ({
    label: one.opcode,
    fills: [{ ink, length: one.uses / commonest[0].uses, value: percent(one.uses / uses), href: usesOf(isa, one.opcode) }],
  });
  return card(`Commonest in ${isa.toUpperCase()}`, note, bars(commonest.map(line)));
}

function rareCard({ isa, functions, rare, rare_count: rareCount, rare_limit: limit }) {
  const title = `Rare in ${isa.toUpperCase()}`;
  if (!limit) return card(title, null, nothing(`With ${counted(functions, "function")}, no opcode can be called rare.`));
  const listed = rareCount > rare.length ? ` These are the ${rare.length} rarest.` : "";
  const note = `${counted(rareCount, "opcode")} in at most ${limit} of the ${number(functions)} functions.${listed}`;
  const chip = (one) => ({ name: one.opcode, count: number(one.functions), href: usesOf(isa, one.opcode) });
  return card(title, note, chips(rare.map(chip)));
}

function togetherCard({ pairs_studied: studied, strongest }) {
  const opcode = (isa) => (one) => link(usesOf(isa, one[isa]), el("code", one[isa]));
  const columns = [
    { heading: "SASS", cell: opcode("sass") },
    { heading: "AMDGCN", cell: opcode("amdgcn") },
    { heading: "Pairs", isNumber: true, cell: (one) => number(one.pairs) },
    { heading: "Phi", isNumber: true, cell: (one) => one.correlation.toFixed(2) },
  ];
  const note =
    `Each SASS opcode's likeliest partner over ${counted(studied, "pair")}. A phi of 1 means that neither appears ` +
    "without the other. With `index --align`, this becomes a phrase book of what each opcode turns into.";
  return card("Opcodes that go together", prose(note), strongest.length ? foldedTable(columns, strongest) : nothing("Too few pairs to tell."));
}

function phraseBookCard({ links, opcodes, entries }) {
  const linksOf = (sass, amdgcn) => address("alignments", { sass_opcode: sass, amdgcn_opcode: amdgcn });
  const lines = entries.flatMap((entry) => entry.becomes.map((phrase, at) => ({ entry, phrase, isFirst: at === 0 })));
  const example = ({ phrase: { example: one } }) => {
    const href = address(`pair/${one.row_id}/${one.pair_id}`, { sass: one.sass_index });
    return el("a.example", { href }, [one.sass, one.amdgcn].map((text) => el("code", coloured(text, "assembly"))));
  };
  const columns = [
    { heading: "SASS", cell: ({ entry, isFirst }) => isFirst && link(linksOf(entry.sass), el("code.word", entry.sass)) },
    { heading: "Becomes", cell: ({ phrase }) => el("code.word", phrase.amdgcn) },
    { heading: "Links", isNumber: true, cell: ({ entry, phrase }) => link(linksOf(entry.sass, phrase.amdgcn), number(phrase.links)) },
    { heading: "Share", isNumber: true, cell: ({ entry, phrase }) => percent(phrase.links / entry.links) },
    { heading: "Example", cell: example },
  ];
  const note = [
    ["What each SASS opcode becomes most often, from ", link(linksOf(), counted(links, "link")), " between instructions."],
    opcodes > entries.length && ` These are the commonest ${entries.length} of ${number(opcodes)} opcodes.`,
  ];
  return card("Phrase book", note, foldedTable(columns, lines));
}
