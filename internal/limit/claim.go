package limit

// A Claim is room in a Semaphore that grows without ever waiting, as for bytes that are arriving.
type Claim struct {
	semaphore *Semaphore
	client    Client
	amount    int
}

// Claim starts with nothing.
func (s *Semaphore) Claim(client Client) *Claim { return &Claim{semaphore: s, client: client} }

// Grow returns ErrOverShare or ErrBusy, and takes nothing, if the amount does not fit.
func (c *Claim) Grow(amount int) error {
	s := c.semaphore
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case !fits(s.held[c.client], amount, s.bounds.PerClient) && s.bounds.PerClient < s.bounds.Total:
		return ErrOverShare
	case !fits(s.total, amount, s.bounds.Total):
		return ErrBusy
	}
	s.add(c.client, amount)
	c.amount += amount
	return nil
}

// Release gives back all that has been taken.
func (c *Claim) Release() {
	s := c.semaphore
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(c.client, -c.amount)
	c.amount = 0
	s.serve()
}
