"""Encoding of stored values: JSON, and zlib with a preset dictionary."""

import zlib

import msgspec

JSON_CONTAINERS = frozenset({dict, list, tuple})
# JSON that is common in steps, most frequent last. It is part of the format: data compressed with one dictionary cannot
# be read with another. A field that it lacks is only compressed less.
_ZLIB_DICTIONARY = (
    b'"consent_requests":[{"type":"Tie","target_name":"departed":[{"ropes":[{"members":["hauls":{"type":"Haul",'
    b'"belays":"piton_every":"holding":true,"hanging":true,"fallen":true,"failed_pitches":["reached_end":true,'
    b'"injuries":["status":"belaying"done"obstacle":{"kind":"remedies":["fixed-rope","haul"],"required":"actual":'
    b'"level":"str":"dex":"con":"athletics":"trained","acrobatics":"saves":["thief":true,"armor":"'
    b'{"type":"Revealed","number":"pitch":{"surface":"rock","condition":"damp","dc":"ledge":"wide","hidden":true,'
    b'"note":"{"pitches":[{"type":"Undone","events":[{"type":"ActedFor",{"type":"Rested",{"type":"PitonsDriven",'
    b'"heights":["left":"belayed":false},{"type":"PitonTested",{"type":"RopeTested",{"type":"SavesRolled",'
    b'"held":true},{"type":"Fell",{"type":"Landed","caught":false,"pool":{"count":"sides":6,"tally":[0,0,'
    b'"explodes":true},"falls":1,"damage":"last_fall":{"hp_before":"exhaustion":1,"overexerted":true,'
    b'"checked_distance":"outcome":"slipped"sides":100,"target":"under":true,"notes":["stopped_at":"none",'
    b'{"label":"Strength","value":{"label":"Athletics","value":{"label":"Dexterity","value":'
    b'{"type":"RoundClosed","number":[{"type":"AttemptMade","climber_name":"","outcome":"moved","way":"up","feet":'
    b',"height":,"checks":[{"name":"progress","die":{"sides":20,"faces":[],"kept":},"modifiers":[{"label":"'
    b'{"route":"rules":"options":{"climbers":[{"profile":,"hp":10,"pitons":10,"condition":{"stamina_used":},'
    b'"owner_id":,"saved_climber_id":,"position":,"acted":true},{"profile":}],"gm":,"rounds":,"seconds":'
)


def encode_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def compress(data: bytes) -> bytes:
    compressor = zlib.compressobj(zdict=_ZLIB_DICTIONARY)
    return compressor.compress(data) + compressor.flush()


def decompress(data: bytes) -> bytes:
    return zlib.decompressobj(zdict=_ZLIB_DICTIONARY).decompress(data)
