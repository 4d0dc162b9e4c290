"""Training one phase in a folder that it is given: its plan, rounds, saves, resumes and history."""
