"""A program as guarded rules over global variables, which is what Murphi and TLA+ are written from.

Each edge becomes a rule, and so does each pair of edges that can meet at a rendezvous. A process's location and locals
become globals, or arrays of them if it has copies. Only blocks keep their branches, loops and calls.
"""
