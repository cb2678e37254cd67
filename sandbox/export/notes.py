"""What every export says in words."""

NOT_PORTED = (
    "Modules' logic is not ported: only their parameters are here. Each is a Python file in "
    "modules/ that has to be rewritten for your engine."
)
SIGNS = (
    "Parameters and feel are sizes, whichever way y points. The derived figures marked as signed, "
    "and the traces, follow y."
)
FEEL = (
    "The feel is measured with the enabled modules, in the side view. The top-down figures, the "
    "diagonal speed and the turning circle, which is a diameter, are from the top-down view."
)
LEVEL = (
    "Side view, on a flat floor of friction 1 at y = 0. The feet start at rest at (0, 0). A row is "
    "one tick's input, and where that tick left the feet."
)
TRACES = {
    "core": "With no modules. A port of the formulas should give these rows.",
    "with_modules": "The same input with the enabled modules. Their own buttons are not pressed.",
}
UNCONVERTED = "Not converted: the unit is unknown."

FORMULAS = """\
One tick of the core on a flat floor, with dt = 1 / tick rate. `rise` is the upward speed,
vy * derived.up. Slopes, steps and friction are in the sandbox's motor/walk.py and physics/side.py.
1. Jump, if jump.enabled, jump.max_jumps > 0, and an unused press is at most buffer_ticks old.
   It needs the ground, or to have walked off it at most coyote_ticks ago, or else one of the
   max_jumps - 1 air jumps that landing gives back. The body is in the air from here on.
     rise = |jump_velocity| + run_bonus * max(|vx| - run_bonus_from, 0)
     vx += move * forward_boost
2. Walk. target = move * (speed, or sprint_speed); in the air, air_speed or air_sprint_speed.
     vx += clamp((target - vx) * smoothing, -cap * dt, cap * dt)
   cap, when               on the ground                   in the air
   target is 0             deceleration                    min(air_acceleration, air_deceleration)
   faster than the target  overspeed_deceleration          min(that, air_acceleration)
   moving against it       deceleration * reverse_braking  air_acceleration
   otherwise               acceleration                    air_acceleration
   Where the first row's cap is infinite, use the second's. Infinity * 0 is 0.
   If moving against it ends part-way through a tick, the rest of the tick has the last row's cap.
3. Gravity, in the air. There is none for a jump's first hold_ticks, while it rises and the button
   has stayed down; on the first of them it need not be down.
   Otherwise, with the button up, a jump's rise is first cut to jump.release_speed. Gravity, g,
   is `gravity` going up, or released_gravity in a jump with the button up; and falling_gravity
   going down. In a jump with the button down it is times apex_gravity while |rise| < apex_speed.
   The fall is no faster than fall.max_speed.
     y += vy * dt + g * dt * dt / 2, and then vy += g * dt
   Split the tick wherever g changes. Adding to vy first and then moving by vy * dt, as most
   controllers do, makes a jump lower by about |jump_velocity| * dt / 2.
4. x += vx * dt. Coming down to the floor, or to within 0.004 mm of it, is landing: y = vy = 0.
""".splitlines()
