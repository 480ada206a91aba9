bounded_retry_medium_42:
  reply: "<think>hm</think> So: {\"violated\": false, \"proof\": {\"forbid\": [{\"tries\": [-64, -63, -62, -61, -60, -59, -58, -57, -56, -55, -54, -53, -52, -51, -50, -49, -48, -47, -46, -45, -44, -43, -42, -41, -40, -39, -38, -37, -36, -35, -34, -33, -32, -31, -30, -29, -28, -27, -26, -25, -24, -23, -22, -21, -20, -19, -18, -17, -16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64]}]}}"
handshake_medium_43:
  reply: "<think>hm</think> So: {\"violated\": false, \"proof\": {\"forbid\": [{\"resp\": 0, \"installed\": 1}]}}"
sequence_window_medium_44:
  reply: "<think>hm</think> So: {\"violated\": true, \"trace\": [{\"label\": null, \"state\": {\"seq\": 0, \"acked\": 0, \"aux0\": 0}}, {\"label\": \"send\", \"state\": {\"seq\": 1, \"acked\": 0, \"aux0\": 0}}, {\"label\": \"send\", \"state\": {\"seq\": 2, \"acked\": 0, \"aux0\": 0}}, {\"label\": \"send\", \"state\": {\"seq\": 3, \"acked\": 0, \"aux0\": 0}}, {\"label\": \"send\", \"state\": {\"seq\": 4, \"acked\": 0, \"aux0\": 0}}]}"
resource_pool_medium_45:
  reply: "<think>hm</think> So: {\"violated\": false, \"proof\": {\"forbid\": [{\"c0\": 1, \"c1\": 1}, {\"held\": 0, \"c1\": 1}, {\"held\": 0, \"c0\": 1}, {\"c1\": 1, \"c2\": 1}, {\"c0\": 1, \"c2\": 1}, {\"held\": 0, \"c2\": 1}]}}"
