"""Chains of arithmetic and optimiser steps that run in one pass over memory."""
