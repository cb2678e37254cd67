"""The tick, arbitration, core walk and jump, and what modules are written against."""
