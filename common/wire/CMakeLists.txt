om_library(wire SOURCES chatgpt_messages.cc claude_ai_messages.cc reply.cc USES om_records)
