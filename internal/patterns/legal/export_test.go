package legal

type Subtarget = subtarget

func (q Question) Holds(s Subtarget) bool { return q.holds(s) }
