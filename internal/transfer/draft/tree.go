package draft

// maxLevels is the schema's limit on a tree.
const maxLevels = 8

// fitTree cuts the links that would close a cycle or make a tree too deep.
func (b *Board) fitTree() {
	const climbing = -1
	levels := make([]int, len(b.Cards))
	var path []int
	for first := range b.Cards {
		for i := first; levels[i] == 0; i = *b.Cards[i].Parent {
			levels[i], path = climbing, append(path, i)
			if parent := b.Cards[i].Parent; parent != nil && levels[*parent] == climbing {
				b.unlink(i, "Cards that would be their own ancestors were left without a parent.")
			}
			if b.Cards[i].Parent == nil {
				break
			}
		}
		for ; len(path) > 0; path = path[:len(path)-1] {
			i := path[len(path)-1]
			levels[i] = 1
			if parent := b.Cards[i].Parent; parent != nil && levels[*parent] == maxLevels {
				b.unlink(i, "A tree can have 8 levels, so deeper cards were left without a parent.")
			} else if parent != nil {
				levels[i] += levels[*parent]
			}
		}
	}
}

func (b *Board) unlink(card int, why string) {
	b.Cards[card].Parent, b.Cards[card].Share = nil, nil
	b.Warnings.AddFor("card", b.Cards[card].Title, why)
}

// Depth counts a card's ancestors, on a board that has been fitted.
func (b *Board) Depth(card int) (depth int) {
	for parent := b.Cards[card].Parent; parent != nil; parent = b.Cards[*parent].Parent {
		depth++
	}
	return depth
}
