// The kernels that are wrong or worse on the other vendor's GPU.

import { pairAddress } from "../data/address.js";
import { card, cards, nothing, table, wide } from "../kit/cards.js";
import { el, link } from "../kit/dom.js";
import { counted } from "../kit/wording.js";

export function reviewSection({ review, review_headline: headline }) {
  const columns = [
    { heading: "Kernel", cell: (kernel) => link(pairAddress(kernel), kernel.name) },
    { heading: "Program", cell: (kernel) => kernel.filename ?? `row ${kernel.row_id}` },
    { heading: "Reasons", cell: (kernel) => kernel.reasons.map((reason) => el("div", reason)) },
  ];
  const unlisted = review.flagged - review.kernels.length;
  const note = [
    "The worst first. ",
    unlisted > 0 && `warpwave compare lists ${counted(unlisted, "more kernel")}. `,
    review.unknown == null && "Results and executed work are known only with --verify.",
  ];
  const listed = review.kernels.length ? table(columns, review.kernels, { stacks: true }) : nothing("No kernel has a reason.");
  const content = cards(wide(card("Kernels to review", note.filter(Boolean).join(""), listed)));
  return { id: "review", title: "Review of the port", gist: `${headline}.`, content };
}
