package sample

var backlogStories = []story{
	{
		label: feature, title: "Let shoppers reorder a past purchase in one click", requested: true,
		description: `About a third of orders repeat an earlier one.

- [ ] Add the button to the order history
- [ ] Skip what is out of stock, and say so
- [ ] Point out prices that have changed`,
	},
	{label: bug, title: "Sorting by price ignores sale prices"},
	{label: security, title: "Offer passkeys at sign-in", dueInDays: new(30)},
	{label: design, title: "Rework the size guide for small screens", requested: true},
	{
		label: feature, title: "Sell gift cards", dueInDays: new(45),
		description: "Digital only at first. A balance can be spent over several orders, and is refunded to the card.",
	},
	{label: performance, title: "Load reviews only when they scroll into view"},
	{label: upkeep, title: "Remove the old checkout's feature flags", mine: true},
	{label: feature, title: "Show the nearest pickup points on a map"},
	{label: bug, title: "Wish list loses its order after signing in"},
	{label: feature, title: "Compare up to four products side by side"},
	{label: design, title: "Add a dark theme to the account pages"},
	{label: upkeep, title: "Write a runbook for payment outages"},
	{label: feature, title: "Take pre-orders for announced products", requested: true},
	{label: performance, title: "Build the sitemap in increments"},
	{label: feature, title: "Translate the shop into Dutch"},
}

var readyStories = []story{
	{
		label: bug, title: "Discount code is lost when the delivery country changes", requested: true, mine: true, dueInDays: new(2),
		description: `1. Put anything in the basket and apply a code.
2. At checkout, choose another country.

The total goes back to full price, with no message.`,
	},
	{
		label: feature, title: "Email shoppers when an item is back in stock", requested: true, dueInDays: new(9),
		description: `- [ ] Sign-up form on sold-out products
- [ ] Send in batches, oldest request first
- [ ] One-click unsubscribe`,
	},
	{label: security, title: "Rotate the warehouse API keys", dueInDays: new(-1)},
	{label: design, title: "Make the empty basket suggest what to do next"},
	{label: performance, title: "Cache delivery quotes for ten minutes"},
	{label: upkeep, title: "Rehearse restoring last night's backup", dueInDays: new(14)},
}

var inProgressStories = []story{
	{
		label: feature, title: "Pay by instant bank transfer", dueInDays: new(-3),
		blocked: "Waiting for the bank to approve our live account",
		description: `Fees are about a fifth of those for cards.

- [x] Redirect to the bank and back
- [x] Handle payments that are confirmed late
- [ ] Refunds
- [ ] One real payment in production`,
		comments: []string{
			"The whole flow works against the test bank.",
			"Sent the bank our company documents. They quote ten working days.",
		},
	},
	{
		label: feature, title: "Let customers start a return online", requested: true, mine: true, dueInDays: new(4),
		description: `Returns are the most common reason for writing to support.

- [x] Choose items and a reason
- [x] Create the postage label
- [ ] Email the label
- [ ] Show the return's status on the order`,
		comments: []string{
			"Keeping exchanges out of this one. A refund and a new order will do for now.",
		},
	},
	{
		label: performance, title: "Halve the time to first image on product pages",
		description: `The slowest quarter of phones wait 3.8 s. The target is 1.9 s.

- [x] Preload the main photo
- [ ] Inline the critical styles
- [ ] Defer the chat widget`,
	},
	{
		label: bug, title: "Invoice total is a cent off on mixed tax rates", mine: true, dueInDays: new(0),
		comments: []string{
			"We round each line, and the payment provider rounds the sum.",
		},
	},
}

var reviewStories = []story{
	{
		label: design, title: "Simplify the address form", dueInDays: new(-2),
		description: `- [x] One field for the name
- [x] Hide the company field until asked for
- [x] Keep what was typed after an error`,
		comments: []string{
			"Down from eleven fields to six. Please try it with a screen reader.",
		},
	},
	{label: security, title: "Ask for the password before changing an email address", mine: true, dueInDays: new(1)},
	{label: bug, title: "Search finds nothing for words with accents", requested: true},
}

var droppedStories = []story{
	{
		label: feature, title: "Add a spin-to-win discount pop-up",
		comments: []string{
			"It raised sign-ups in the trial, but fewer of those visitors bought anything.",
		},
	},
	{label: upkeep, title: "Rewrite the admin pages in a new framework"},
	{label: feature, title: "Take orders through voice assistants"},
	{
		label: design, title: "Play a video behind the home page banner",
		comments: []string{
			"It would undo the work on load times.",
		},
	},
	{label: performance, title: "Move the catalogue to a graph database"},
	{label: feature, title: "Show live visitor counts on products"},
}
