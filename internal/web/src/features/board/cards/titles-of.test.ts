import { expect, test } from "vitest";
import { titlesOf } from "./titles-of";

test.each([
  ["•\tCall the bank\r\n\r\n  - [ ] Update the FAQ\r\n* Ship it\r\n", ["Call the bank", "Update the FAQ", "Ship it"]],
  ["- 5 degrees", ["- 5 degrees"]],
  ["+ operator\nMinus operator", ["+ operator", "Minus operator"]],
  ["-v is ignored\n-q too", ["-v is ignored", "-q too"]],
  ["1. Mai\n2. Mai", ["1. Mai", "2. Mai"]],
  ["- [x] Paid\n- [ ] Sent", ["[x] Paid", "Sent"]],
])("%j", (text, titles) => expect(titlesOf(text)).toEqual(titles));
