export const typeNames = {
  text: "Text",
  number: "Number",
  date: "Date",
  checkbox: "Checkbox",
  select: "Select",
  multi_select: "Multi-select",
  url: "URL",
};
