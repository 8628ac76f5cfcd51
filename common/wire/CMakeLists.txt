file(GLOB services CONFIGURE_DEPENDS services/*.cc)

# Apart, for tools that read no traffic.
om_library(twins SOURCES renaming.cc twins.cc USES om_records om_redact)

om_library(wire
  SOURCES api_decoder.cc chatgpt_messages.cc claude_ai_messages.cc decoder.cc encoding.cc events.cc
          exchange.cc http.cc injected.cc markup.cc prompt.cc protobuf.cc reply.cc services.cc tree.cc
          websocket.cc ${services}
  USES om_compression om_twins)
# Two dozen small files cost three times as much to compile apart as together.
set_target_properties(om_wire PROPERTIES UNITY_BUILD ON)
