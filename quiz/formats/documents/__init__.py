"""Questions as teachers write them: in Word, or pasted as text.

Both become lines (`lines`, `tables`). Each line gets a role (`labels`, `inline`), the closing key
is cut off (`closing`), and the rest is parted into questions (`starts`, `blocks`, `outline`). An
item then finds its options and its key (`options`, `marks`, `answers`, `choosing`, `typed`).
"""
