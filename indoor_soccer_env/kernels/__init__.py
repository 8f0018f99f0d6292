"""What compiled code is built from: vectors, maths, random numbers, threads and perceptrons."""
