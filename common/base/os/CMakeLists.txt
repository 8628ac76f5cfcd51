find_package(Iconv REQUIRED)

om_library(os USES om_util Iconv::Iconv)
