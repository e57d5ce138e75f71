extends Node
## The buses of sounds that have ended or were freed. Each rings out, and then waits a while for the next sound, because
## making or removing a bus has to wait for the mixer. All go when the level does.

const EffectBus := preload("effect_bus.gd")

const WAITING_SECONDS := 5.0

## For each, the seconds until its reverb has died away.
var _ringing: Dictionary[EffectBus, float] = {}


func _physics_process(delta: float) -> void:
	for bus: EffectBus in _ringing.keys():
		_ringing[bus] -= delta
		if _ringing[bus] < -WAITING_SECONDS:
			_ringing.erase(bus)
			bus.close()


func _exit_tree() -> void:
	for bus in _ringing:
		bus.close()
	_ringing.clear()


func give(bus: EffectBus, ringing_seconds: float) -> void:
	_ringing[bus] = ringing_seconds


## A silent one, or null.
func take(with_reverb: bool) -> EffectBus:
	for bus in _ringing:
		if _ringing[bus] <= 0.0 and bus.has_reverb() == with_reverb:
			_ringing.erase(bus)
			return bus
	return null
