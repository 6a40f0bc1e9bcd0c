"""The log of checks: rolls outside fights. Making and rolling one takes the formula language, and
lies beside it in `combat/systems/custom/checks/`.
"""
