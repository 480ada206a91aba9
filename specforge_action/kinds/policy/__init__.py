"""Policies: does one machine allow a run of events that another, its intent, forbids?"""
