"""Chapter 9: prove your own learner. The other exercises are in chapter_9.v."""

# 9.1  M = |w*|² = 1, so the false bound allows 2 epochs. The one row scores 0, then 1, and only
# in the third epoch more than 1.
SHORT_X = [[0]]
SHORT_Y = [+1]
THRESHOLD = 1
W_STAR = [1, 0]
